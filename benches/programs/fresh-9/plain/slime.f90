! Keller-Segel chemotaxis of slime-mould cells that grow logistically and
! climb the gradient of the attractant which they secrete.
module dish_model
  implicit none
  integer, parameter :: wp = selected_real_kind(14)
  real(wp), parameter :: dt = 0.1_wp, dcell = 0.6_wp, dchem = 1.4_wp
  real(wp), parameter :: chi = 0.9_wp, growth = 0.02_wp, decay = 0.05_wp
  type dish
    integer :: nx, ny
    real(wp), allocatable :: cells(:,:), chem(:,:)
  end type dish
contains
  subroutine laplacian(f, lap)
    real(wp), intent(in) :: f(0:,0:)
    real(wp), intent(out) :: lap(:,:)
    integer :: n, m
    n = size(lap, 1)
    m = size(lap, 2)
    lap = f(0:n-1,1:m) + f(2:n+1,1:m) + f(1:n,0:m-1) + f(1:n,2:m+1) - 4*f(1:n,1:m)
  end subroutine laplacian

  subroutine evolve(d, nsteps)
    type(dish), intent(inout) :: d
    integer, intent(in) :: nsteps
    real(wp), allocatable, dimension(:,:) :: lapn, lapc, drift, newn, newc
    integer :: it, i, j, n, m
    n = d%nx
    m = d%ny
    allocate (lapn(n,m), lapc(n,m), drift(n,m), newn(n,m), newc(n,m))
    do it = 1, nsteps
      call laplacian(d%cells, lapn)
      call laplacian(d%chem, lapc)
      do j = 1, m
        do i = 1, n
          drift(i,j) = d%cells(i,j)*lapc(i,j) &
            + 0.25_wp*((d%cells(i+1,j) - d%cells(i-1,j))*(d%chem(i+1,j) - d%chem(i-1,j)) &
                     + (d%cells(i,j+1) - d%cells(i,j-1))*(d%chem(i,j+1) - d%chem(i,j-1)))
        end do
      end do
      newn = d%cells(1:n,1:m) + dt*(dcell*lapn - chi*drift + growth*d%cells(1:n,1:m)*(1 - d%cells(1:n,1:m)))
      newc = d%chem(1:n,1:m) + dt*(dchem*lapc + decay*(d%cells(1:n,1:m) - d%chem(1:n,1:m)))
      d%cells(1:n,1:m) = newn
      d%chem(1:n,1:m) = newc
    end do
  end subroutine evolve
end module dish_model

program slime
  use dish_model
  implicit none
  type(dish) :: d
  integer :: i, j
  d%nx = 760
  d%ny = 840
  allocate (d%cells(0:d%nx+1,0:d%ny+1), d%chem(0:d%nx+1,0:d%ny+1))
  do j = 0, d%ny + 1
    do i = 0, d%nx + 1
      d%cells(i,j) = 0.4_wp + 0.05_wp*mod(i/17 + 3*(j/21), 11)
      d%chem(i,j) = 0.5_wp + 0.02_wp*mod(2*(i/33) + j/13, 9)
    end do
  end do
  call evolve(d, 330)
  print '(ES20.12)', sum(d%cells), sum((d%cells - 0.8_wp)**2), sum(d%cells*d%chem)
end program slime
