! Partial radial distribution functions of a molten salt with two species, from
! the pair distances in several snapshots of a periodic box.
module liquid
  implicit none
  type atom
    real(8) :: x, y, z
    integer :: species
  end type atom
contains
  pure real(8) function image(d, box)
    real(8), intent(in) :: d, box
    image = d - box*floor(d/box + 0.5d0)
  end function image

  subroutine snapshot(at, box, frame)
    type(atom), intent(out) :: at(:)
    real(8), intent(in) :: box
    integer, intent(in) :: frame
    integer :: i
    do i = 1, size(at)
      at(i)%x = box*modulo(0.8191725134d0*i + 0.02d0*sin(1.3d0*i + frame), 1d0)
      at(i)%y = box*modulo(0.6710436067d0*i + 0.02d0*sin(2.1d0*i - frame), 1d0)
      at(i)%z = box*modulo(0.5497004779d0*i + 0.02d0*cos(0.7d0*i*frame), 1d0)
      at(i)%species = 1 + mod(i*i/7, 2)
    end do
  end subroutine snapshot

  subroutine count_pairs(at, box, dr, hist)
    type(atom), intent(in) :: at(:)
    real(8), intent(in) :: box, dr
    integer, intent(inout) :: hist(:,:)
    real(8) :: dx, dy, dz, r
    integer :: i, j, bin, pair
    do i = 1, size(at) - 1
      do j = i + 1, size(at)
        dx = image(at(j)%x - at(i)%x, box)
        dy = image(at(j)%y - at(i)%y, box)
        dz = image(at(j)%z - at(i)%z, box)
        r = sqrt(dx*dx + dy*dy + dz*dz)
        bin = int(r/dr) + 1
        if (bin <= size(hist, 1)) then
          pair = at(i)%species + at(j)%species - 1
          hist(bin,pair) = hist(bin,pair) + 1
        end if
      end do
    end do
  end subroutine count_pairs
end module liquid

program rdf
  use liquid
  implicit none
  integer, parameter :: natom = 3900, nframe = 4, nbin = 350
  real(8), parameter :: box = 52.3d0, pi = 3.141592653589793d0
  type(atom), allocatable :: at(:)
  integer :: hist(nbin,3), frame, k, pair
  real(8) :: dr, shell, g, chk(3)
  allocate (at(natom))
  dr = 0.5d0*box/nbin
  hist = 0
  do frame = 1, nframe
    call snapshot(at, box, frame)
    call count_pairs(at, box, dr, hist)
  end do
  chk = 0
  do pair = 1, 3
    do k = 1, nbin
      shell = 4*pi/3*(k**3 - (k - 1)**3)*dr**3
      g = hist(k,pair)*box**3/(shell*nframe*real(natom, 8)**2)
      chk(pair) = chk(pair) + g*(1 + mod(k, 9))
    end do
  end do
  print '(ES20.12)', chk, real(sum(hist), 8)
end program rdf
