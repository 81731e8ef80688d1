! Fuzzy c-means clustering of multichannel observations: memberships and centres updated in turn.
program mixture
  implicit none
  integer, parameter :: nobs = 60000, nvar = 14, nclus = 18, niter = 60
  double precision, allocatable :: x(:,:), u(:,:), centre(:,:)
  double precision :: objective
  integer :: i, v, k, iter
  allocate (x(nobs,nvar), u(nobs,nclus), centre(nvar,nclus))
  do v = 1, nvar
    do i = 1, nobs
      x(i,v) = 4*sin(1.7d0*v*(1 + mod(i, nclus)) + v) + mod(i*(2*v + 11) + i/7, 97)/97.0d0
    end do
  end do
  do k = 1, nclus
    centre(:,k) = 0.7d0*x(k,:) + 0.1d0
  end do
  do iter = 1, niter
    call memberships(x, centre, u, objective)
    call recentre(x, u, centre)
  end do
  print '(ES20.12)', objective, sum(centre**2), sum(u**2)/nobs
contains
  subroutine memberships(x, c, u, obj)
    double precision, intent(in) :: x(:,:), c(:,:)
    double precision, intent(out) :: u(:,:), obj
    double precision :: d2, total
    integer :: i, k
    obj = 0
    do i = 1, size(x, 1)
      total = 0
      do k = 1, size(c, 2)
        d2 = sum((x(i,:) - c(:,k))**2)
        u(i,k) = 1/(d2 + 1d-6)
        total = total + u(i,k)
      end do
      u(i,:) = u(i,:)/total
      obj = obj + 1/total
    end do
  end subroutine memberships

  subroutine recentre(x, u, c)
    double precision, intent(in) :: x(:,:), u(:,:)
    double precision, intent(out) :: c(:,:)
    double precision :: weight
    integer :: k, v
    do k = 1, size(c, 2)
      weight = sum(u(:,k)**2)
      do v = 1, size(c, 1)
        c(v,k) = sum(u(:,k)**2*x(:,v))/weight
      end do
    end do
  end subroutine recentre
end program mixture
