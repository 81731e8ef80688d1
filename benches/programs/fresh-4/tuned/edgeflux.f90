! Compressible flow on a periodic triangular mesh held as a list of edges: Rusanov
! fluxes are computed edge by edge and added to the two nodes. Flattened storage.
program edgeflux
  implicit none
  integer, parameter :: mx = 190, my = 160, nnode = mx*my, nedge = 3*nnode, nstep = 250
  real(8), parameter :: gam = 1.4d0, dt = 0.05d0
  integer, parameter :: di(3) = [1, 0, -1], dj(3) = [0, 1, 1]
  real(8), allocatable :: q(:), res(:), sx(:), sy(:)
  integer, allocatable :: left(:), right(:)
  real(8) :: chk(4)
  integer :: i, j, k, e, n
  allocate (q(4*nnode), res(4*nnode), sx(nedge), sy(nedge), left(nedge), right(nedge))
  e = 0
  do j = 0, my - 1
    do i = 0, mx - 1
      n = j*mx + i + 1
      q(4*n-3) = 1 + 0.2d0*mod(i/19 + j/20, 3)
      q(4*n-2) = 0.3d0*q(4*n-3)
      q(4*n-1) = 0.1d0*mod(i/38, 2)
      q(4*n) = 2.6d0 + 0.5d0*mod(i/27 + 2*(j/32), 4)
      do k = 1, 3
        e = e + 1
        left(e) = n
        right(e) = modulo(j + dj(k), my)*mx + modulo(i + di(k), mx) + 1
        sx(e) = (di(k) + 0.5d0*dj(k))/sqrt(3d0)
        sy(e) = 0.5d0*dj(k)
      end do
    end do
  end do
  call march()
  chk = 0
  do n = 1, nnode
    chk = chk + q(4*n-3:4*n)**2*(1 + mod(n, 23))
  end do
  print '(ES20.12)', chk
contains
  ! Each thread owns a range of nodes and takes the edges that touch them. Quotients
  ! and roots are computed once per node, in vectors; an edge is a vector of four.
  subroutine march()
    !$ use omp_lib
    real(8), allocatable :: w(:,:), r(:,:), g(:,:)
    integer, allocatable :: mine(:), a(:), b(:)
    integer :: np, me, lo, hi, n, e
    allocate (w(4,nnode))
    !$omp parallel private(r, g, mine, a, b, np, me, lo, hi, n, e)
    np = 1
    me = 0
    !$ np = omp_get_num_threads()
    !$ me = omp_get_thread_num()
    lo = me*nnode/np + 1
    hi = (me + 1)*nnode/np
    mine = pack([(e, e = 1, nedge)], (left >= lo .and. left <= hi) .or. (right >= lo .and. right <= hi))
    a = left(mine)
    b = right(mine)
    allocate (r(4,nnode), g(3,size(mine)), source=0d0)
    g(1,:) = sx(mine)
    g(2,:) = sy(mine)
    g(3,:) = sqrt(g(1,:)**2 + g(2,:)**2)
    call nodes(lo, hi, q, r, w)
    do n = 1, nstep
      !$omp barrier
      call edges(size(mine), a, b, g, q, w, r)
      !$omp barrier
      call nodes(lo, hi, q, r, w)
    end do
    !$omp end parallel
  end subroutine march

  subroutine nodes(lo, hi, q, r, w)
    integer, intent(in) :: lo, hi
    real(8), intent(inout), dimension(4,nnode) :: q, r, w
    real(8) :: ri, p
    integer :: n, n0, n1
    do n0 = lo, hi, 256
      n1 = min(n0 + 255, hi)
      call advance(4*(n1 - n0 + 1), q(1,n0), r(1,n0))
      !$omp simd private(ri, p)
      do n = n0, n1
        ri = 1/q(1,n)
        p = (gam - 1)*(q(4,n) - 0.5d0*(q(2,n)**2 + q(3,n)**2)*ri)
        w(1,n) = q(2,n)*ri
        w(2,n) = q(3,n)*ri
        w(3,n) = sqrt(gam*p*ri)
        w(4,n) = p
      end do
    end do
  end subroutine nodes

  subroutine advance(n, q, r)
    integer, intent(in) :: n
    real(8), intent(inout) :: q(n), r(n)
    q = q - 0.5d0*dt*r
    r = 0
  end subroutine advance

  subroutine edges(ne, ia, ib, g, q, w, r)
    integer, intent(in) :: ne, ia(ne), ib(ne)
    real(8), intent(in) :: g(3,ne), q(4,nnode), w(4,nnode)
    real(8), intent(inout) :: r(4,nnode)
    real(8) :: va, vb, speed, p, t(4), flux(4)
    integer :: e, a, b
    do e = 1, ne
      a = ia(e)
      b = ib(e)
      va = w(1,a)*g(1,e) + w(2,a)*g(2,e)
      vb = w(1,b)*g(1,e) + w(2,b)*g(2,e)
      speed = max(abs(va) + g(3,e)*w(3,a), abs(vb) + g(3,e)*w(3,b))
      p = w(4,a) + w(4,b)
      t = [0d0, p*g(1,e), p*g(2,e), w(4,a)*va + w(4,b)*vb]
      flux = t + q(:,a)*(va + speed) + q(:,b)*(vb - speed)
      r(:,a) = r(:,a) + flux
      r(:,b) = r(:,b) - flux
    end do
  end subroutine edges
end program edgeflux
